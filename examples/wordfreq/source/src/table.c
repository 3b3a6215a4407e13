#include <stdlib.h>
#include <string.h>

#include "wordfreq.h"

#define MAX_ENTRIES 65536

typedef struct {
	char word[WORD_SIZE];
	long count;
} Entry;

static Entry entries[MAX_ENTRIES];
static int used;

static Entry *add_entry(const char *word)
{
	if (used == MAX_ENTRIES) {
		fprintf(stderr, "wordfreq: too many different words\n");
		exit(1);
	}
	strcpy(entries[used].word, word);
	return &entries[used++];
}

static Entry *find_entry(const char *word)
{
	for (int i = 0; i < used; i++) {
		if (strcmp(entries[i].word, word) == 0)
			return &entries[i];
	}
	return add_entry(word);
}

void count_word(const char *word)
{
	find_entry(word)->count++;
}

static int by_count(const void *left, const void *right)
{
	const Entry *a = *(const Entry *const *) left;
	const Entry *b = *(const Entry *const *) right;

	if (a->count != b->count)
		return a->count > b->count ? -1 : 1;
	return a < b ? -1 : 1;
}

void print_counts(FILE *out)
{
	static const Entry *sorted[MAX_ENTRIES];

	for (int i = 0; i < used; i++)
		sorted[i] = &entries[i];
	qsort(sorted, used, sizeof(sorted[0]), by_count);
	for (int i = 0; i < used; i++)
		fprintf(out, "%ld %s\n", sorted[i]->count, sorted[i]->word);
}
