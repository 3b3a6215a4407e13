/* Prints how often each word occurs in standard input. */
#include "wordfreq.h"

int main(void)
{
	char word[WORD_SIZE];

	while (read_word(stdin, word))
		count_word(word);
	print_counts(stdout);
	return 0;
}
