dnl The peers of `make bench`. Quill 8 renamed the codec that bench/quill_types.h uses.
PL_OPTIONAL_PACKAGE([QUILL], [quill], [quill >= 7.3 quill < 8], [Quill in make bench])
PL_OPTIONAL_PACKAGE([SPDLOG], [spdlog], [spdlog], [spdlog in make bench])

dnl Quill is all headers, and its warnings are not ours.
AC_SUBST([QUILL_INCLUDES], [$(AS_ECHO([" $QUILL_CFLAGS"]) | sed 's/ -I/ -isystem /g')])
