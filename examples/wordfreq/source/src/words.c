#include <ctype.h>

#include "wordfreq.h"

bool read_word(FILE *in, char word[WORD_SIZE])
{
	int length = 0;
	int c;

	while ((c = getc(in)) != EOF) {
		if (!isalnum(c)) {
			if (length > 0)
				break;
		} else if (length < WORD_SIZE - 1) {
			word[length++] = tolower(c);
		}
	}
	word[length] = '\0';
	return length > 0;
}
