/* Turns the description at hand into its C++ declarations. */
#pragma GCC system_header

#ifdef PARAMLOG_BUILTIN_
#define PARAMLOG_IS_BUILTIN_ true
#else
#define PARAMLOG_IS_BUILTIN_ false
#endif

#ifdef PARAMLOG_TEMPLATE
#define PARAMLOG_HOW_ PARAMLOG_EVERY_INSTANCE_
#else
#define PARAMLOG_HOW_ PARAMLOG_ONE_TYPE_
#endif

/* A deprecated value can still be logged, and debug information does not say which those are. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#if defined(PARAMLOG_ENUM) && !PARAMLOG_LIST_FITS_(PARAMLOG_ENUM)
#error "paramlog: PARAMLOG_ENUM takes a type and 1 to 512 enumerators"
#elif defined(PARAMLOG_FLAGS) && !PARAMLOG_LIST_FITS_(PARAMLOG_FLAGS)
#error "paramlog: PARAMLOG_FLAGS takes a type and 1 to 512 enumerators"
#elif defined(PARAMLOG_STRUCT) && !PARAMLOG_LIST_FITS_(PARAMLOG_STRUCT)
#error "paramlog: PARAMLOG_STRUCT takes a type and 1 to 512 fields"
#elif defined(PARAMLOG_ENUM)
PARAMLOG_DESCRIBE_(PARAMLOG_HOW_, PARAMLOG_ENUM_, PARAMLOG_IS_BUILTIN_, PARAMLOG_ENUM)
#elif defined(PARAMLOG_FLAGS)
PARAMLOG_DESCRIBE_(PARAMLOG_HOW_, PARAMLOG_FLAGS_, PARAMLOG_IS_BUILTIN_, PARAMLOG_FLAGS)
#elif defined(PARAMLOG_STRUCT)
PARAMLOG_DESCRIBE_(PARAMLOG_HOW_, PARAMLOG_STRUCT_, PARAMLOG_IS_BUILTIN_, PARAMLOG_STRUCT)
#elif defined(PARAMLOG_VIEW)
PARAMLOG_DESCRIBE_(PARAMLOG_HOW_, PARAMLOG_VIEW_, PARAMLOG_IS_BUILTIN_, PARAMLOG_VIEW)
#else
PARAMLOG_DESCRIBE_(PARAMLOG_HOW_, PARAMLOG_PRINTER_, PARAMLOG_IS_BUILTIN_, PARAMLOG_PRINTER)
#endif

#pragma GCC diagnostic pop
#undef PARAMLOG_IS_BUILTIN_
#undef PARAMLOG_HOW_
