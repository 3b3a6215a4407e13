#include <stdbool.h>
#include <stdio.h>

#define WORD_SIZE 32

/* Reads the next word, in lower case. False at the end of the input. */
bool read_word(FILE *in, char word[WORD_SIZE]);

void count_word(const char *word);

/* Most frequent first. Words with equal counts keep the order of the text. */
void print_counts(FILE *out);
