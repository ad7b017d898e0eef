/* Tells a standard stream that was redirected from a data file that took over its number. */
#ifndef PLG_UNIX_STREAMS_H
#define PLG_UNIX_STREAMS_H

/* Notes what the three streams are. It is called once, at the start. */
void plg_note_streams(void);

#endif
