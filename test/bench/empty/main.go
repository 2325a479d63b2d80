// Empty is the baseline for a Go program's start-up time.
package main

func main() {}
