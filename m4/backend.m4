dnl The back end. src/os/choice.h makes the choice, and this file asks it.
AC_ARG_WITH([backend],
  [AS_HELP_STRING([--with-backend=posix], [use this back end, not the system's own])],
  [], [with_backend=auto])
AS_CASE([$with_backend],
  [auto], [BACKEND_CPPFLAGS=],
  [posix], [BACKEND_CPPFLAGS=-DPARAMLOG_BACKEND_POSIX],
  [none], [BACKEND_CPPFLAGS=-DPARAMLOG_BACKEND_NONE],
  [AC_MSG_ERROR([--with-backend takes auto or posix, not $with_backend])])
AC_SUBST([BACKEND_CPPFLAGS])

AC_MSG_CHECKING([for the back end])
pl_saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $BACKEND_CPPFLAGS -I$srcdir/src"
for backend in linux posix windows none; do
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include "os/choice.h"
#if !PLG_OS_]AS_TR_CPP([$backend])[
#error no
#endif]])], [break])
done
CPPFLAGS=$pl_saved_CPPFLAGS
AC_MSG_RESULT([$backend])
AS_IF([test "$backend" = none],
  [AC_MSG_ERROR([for bare metal, build with CMake or the single header: see docs/bare-metal.md])])
AC_SUBST([BACKEND], [$backend])
AM_CONDITIONAL([WINDOWS], [test "$backend" = windows])

dnl The system's libraries that the back end needs, besides threads.
AS_IF([test "$backend" = windows], [BACKEND_LIBS='-lsynchronization -lntdll'])
AC_SUBST([BACKEND_LIBS])

dnl MinGW's isnan and its like mention a float whatever they are given.
AS_IF([test "$backend" = windows], [WARNINGS="$WARNINGS -Wno-float-conversion"])

dnl The packages of the machine that builds are of no use to a program for Windows.
AS_IF([test "$backend" = windows && test "$build" != "$host"],
  [AS_CASE([$PKG_CONFIG], [*$host_alias-*], [],
    [export PKG_CONFIG_LIBDIR="${PKG_CONFIG_LIBDIR-/nonexistent}"])])

dnl How the shared library is linked. With nodelete it outlives the plug-ins that load it, with their
dnl settings and queued lines. macOS never unloads a library that has thread-local variables.
AS_CASE([$host_os],
  [mingw*], [BACKEND_LDFLAGS='-pthread -no-undefined -Wl,--version-script=$(srcdir)/src/libparamlog.map'],
  [darwin*], [BACKEND_LDFLAGS='-pthread -no-undefined'],
  [BACKEND_LDFLAGS='-pthread -Wl,--version-script=$(srcdir)/src/libparamlog.map -Wl,-z,nodelete'])
AC_SUBST([BACKEND_LDFLAGS])
