echo "one two three two one three" | ./wordfreq
