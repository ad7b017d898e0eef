#include "runtime/writer_flags.h"

uint32_t plg_writer_flags = PLG_FIRST_STATE | PLG_SYNC | PLG_NO_WRITER;
