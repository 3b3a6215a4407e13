# Runs wordfreq on each tests/NAME.txt, compares with tests/NAME.out, and prints TAP.
number=0
for input in tests/*.txt; do
	name=$(basename "$input" .txt)
	number=$((number + 1))
	if difference=$(./wordfreq <"$input" | diff -u --label expected --label actual "tests/$name.out" -); then
		echo "ok $number - $name"
	else
		echo "not ok $number - $name"
		echo "$difference" | sed 's/^/# /'
	fi
done
echo "1..$number"
