#!/bin/sh
# Runs every file in tests/.
passed=0
failed=0

# expect LINE ARGS... passes if `tides ARGS...` prints that line.
expect() {
	line=$1
	shift
	output=$(./tides "$@" 2>&1)
	newline='
'
	case $newline$output$newline in
	*"$newline$line$newline"*)
		passed=$((passed + 1))
		;;
	*)
		failed=$((failed + 1))
		printf 'FAIL tides %s\nexpected the line:\n%s\nbut got:\n%s\n' "$*" "$line" "$output"
		;;
	esac
}

for file in tests/*.sh; do
	. "./$file"
done
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
