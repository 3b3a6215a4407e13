# Prints a text of 100,000 words, drawn evenly from $1 different ones.
awk -v different="$1" 'BEGIN { srand(1); for (i = 0; i < 100000; i++) print "word" int(rand() * different) }'
