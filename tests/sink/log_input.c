/* Logs each text on its standard input, where a NUL ends each. A string keeps only 16 KiB, so the
 * text is logged twice to reach the longest line. */
#include <paramlog.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    char *text = NULL;
    size_t capacity = 0;
    for (int number = 0; getdelim(&text, &capacity, '\0', stdin) > 0; number++) {
        const char *const again = text;
        PARAMLOG(number, text, again);
    }
    free(text);
    return 0;
}
