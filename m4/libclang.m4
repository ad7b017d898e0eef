dnl libclang, for the commands that read source code. It has no pkg-config file.
AC_ARG_WITH([libclang],
  [AS_HELP_STRING([--without-libclang], [build without paramlog instrument and paramlog run])],
  [], [with_libclang=auto])
AC_ARG_VAR([LLVM_CONFIG], [the llvm-config of the libclang to use])
AC_ARG_VAR([LIBCLANG_PREFIX], [the folder with libclang's include/ and lib/, overriding llvm-config])
dnl paramlog-clang is written for Linux, so a libclang that is found elsewhere must not be used.
AS_CASE([$with_libclang:$host_os],
  [*:linux-gnu* | *:linux-musl*], [],
  [yes:*], [AC_MSG_ERROR([--with-libclang: paramlog instrument and paramlog run need Linux])],
  [with_libclang=no])
pl_libclang=no
AS_IF([test "$with_libclang" != no], [
  AC_PATH_PROG([LLVM_CONFIG], [llvm-config], [false])
  AC_MSG_CHECKING([for libclang])
  pl_saved_cppflags=$CPPFLAGS
  pl_saved_libs=$LIBS
  dnl Debian's libclang-dev comes without llvm-config, in a folder for each version.
  for pl_prefix in ${LIBCLANG_PREFIX:-$($LLVM_CONFIG --prefix) $(ls -dr /usr/lib/llvm-* 2>/dev/null) /usr}; do
    LIBCLANG_CFLAGS="-isystem $pl_prefix/include"
    LIBCLANG_LIBS="-L$pl_prefix/lib -Wl,-rpath,$pl_prefix/lib -lclang"
    AS_IF([test "$pl_prefix" = /usr], [LIBCLANG_CFLAGS= LIBCLANG_LIBS=-lclang])
    CPPFLAGS="$pl_saved_cppflags $LIBCLANG_CFLAGS"
    LIBS="$LIBCLANG_LIBS $pl_saved_libs"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <clang-c/Index.h>]],
        [[return clang_Cursor_isAnonymousRecordDecl(clang_getNullCursor()) != 0;]])],
      [pl_libclang=yes; break])
  done
  CPPFLAGS=$pl_saved_cppflags
  LIBS=$pl_saved_libs
  AS_IF([test $pl_libclang = yes], [AC_MSG_RESULT([$pl_prefix])], [AC_MSG_RESULT([no])])])
AS_IF([test "$with_libclang$pl_libclang" = yesno],
  [AC_MSG_ERROR([--with-libclang: cannot find libclang (Debian: libclang-dev)])])
AC_SUBST([LIBCLANG_CFLAGS])
AC_SUBST([LIBCLANG_LIBS])
PL_FEATURE([LIBCLANG], [$pl_libclang], [libclang on Linux], [paramlog instrument and paramlog run])
