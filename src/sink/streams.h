/* Tells a standard stream that was redirected from a data file that took over its number. */
#ifndef PLG_STREAMS_H
#define PLG_STREAMS_H

#include <stdbool.h>

/* Notes what the three streams are. It is called once, at the start. */
void plg_note_streams(void);

/* Whether lines may go to descriptor 1 or 2; if so, whether it is a regular file. */
bool plg_is_stream(int fd, bool *regular);

/* Moves a new descriptor off 0 to 2, where the host's own output would land in our file, and if it
 * can, off the numbers that the host would be given first after closing it. Passes a failure
 * through. */
int plg_above_streams(int fd);

#endif
