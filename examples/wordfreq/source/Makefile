CFLAGS = -O2 -Wall
OBJECTS = src/main.o src/table.o src/words.o

wordfreq: $(OBJECTS)
	$(CC) -o $@ $(OBJECTS)

$(OBJECTS): src/wordfreq.h

check: wordfreq
	@sh tests/run.sh

.PHONY: check
