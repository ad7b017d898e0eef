#include "runtime/writer_flags.h"

atomic_uint plg_writer_flags = PLG_SYNC | PLG_NO_WRITER;
