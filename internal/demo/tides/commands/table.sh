while read -r time kind height; do
	printf '%s %-4s %s\n' "$time" "$kind" "$(metres "$height")"
done
