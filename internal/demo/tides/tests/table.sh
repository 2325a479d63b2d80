expect '03:12 low  0.6 m' table
expect '21:51 high 4.6 m' table
