dnl The tests of <paramlog/dlpack.h> run against the system's DLPack, and against a 1.x.
AC_CHECK_HEADER([dlpack/dlpack.h], [pl_found=yes], [pl_found=no])
PL_FEATURE([DLPACK], [$pl_found], [dlpack/dlpack.h], [the tests with the system DLPack])

AC_ARG_VAR([DLPACK1_INCLUDE], [a directory that holds dlpack/dlpack.h of DLPack 1.x, for tests])
pl_found=no
AS_IF([test -n "$DLPACK1_INCLUDE"], [
  AS_IF([grep 'define DLPACK_MAJOR_VERSION 1' "$DLPACK1_INCLUDE/dlpack/dlpack.h" >/dev/null 2>&1],
    [pl_found=yes],
    [AC_MSG_ERROR([DLPACK1_INCLUDE: $DLPACK1_INCLUDE has no dlpack/dlpack.h of version 1.x])])])
PL_FEATURE([DLPACK1], [$pl_found], [DLPACK1_INCLUDE=directory], [the tests with DLPack 1.x])
