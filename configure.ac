AC_PREREQ([2.69])
AC_INIT([paramlog], [0.3.0])
AC_CONFIG_SRCDIR([include/paramlog.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR
AC_ARG_VAR([PYTHON], [a Python 3 with NumPy, for tests and benchmarks])
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin$PATH_SEPARATOR$PATH])

AC_ARG_ENABLE([logging],
  [AS_HELP_STRING([--enable-logging], [turn the macros on in the examples and in paramlog.pc])],
  [], [enable_logging=no])
AS_CASE([$enable_logging],
  [yes], [logging="ON: the examples, and programs built with paramlog.pc, log"],
  [no], [logging="OFF: the macros compile to nothing (--enable-logging turns them on)"],
  [AC_MSG_ERROR([--enable-logging takes yes or no, not $enable_logging])])
AM_CONDITIONAL([LOGGING], [test "$enable_logging" = yes])
AC_SUBST([GATE], [$(test "$enable_logging" = yes && echo on || echo off)])

AC_ARG_ENABLE([single-header],
  [AS_HELP_STRING([--enable-single-header],
    [test single/paramlog.h: build the library, examples and tests from it])])
AM_CONDITIONAL([SINGLE_HEADER], [test "$enable_single_header" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
WARNINGS="-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wdouble-promotion -Wvla -Wundef"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

m4_include([m4/backend.m4])

AC_COMPUTE_INT([POINTER_SIZE], [sizeof(void *)], [], [AC_MSG_ERROR([cannot tell the size of a pointer])])
AC_SUBST([POINTER_SIZE])

PL_OPTIONAL_PACKAGE([CHECK], [check], [check >= 0.13], [the unit tests])
PL_OPTIONAL_PACKAGE([LIBDW], [libdw], [libdw], [paramlog describe])
PL_OPTIONAL_PACKAGE([YAJL], [yajl], [yajl >= 2.1], [JSON and .safetensors input to the tool])
PL_OPTIONAL_PACKAGE([LIBZIP], [libzip], [libzip >= 1.0], [.npz input to paramlog diff])
m4_include([m4/libclang.m4])
m4_include([m4/types.m4])
m4_include([m4/cxx.m4])
m4_include([m4/values.m4])
m4_include([m4/xnnpack.m4])
m4_include([m4/ggml.m4])
m4_include([m4/armnn.m4])
m4_include([m4/shim.m4])
m4_include([m4/bench.m4])

AC_CONFIG_FILES([
  Makefile
  cmake/paramlog-config.cmake
  cmake/paramlog-config-version.cmake
  paramlog.pc:pkgconfig/paramlog-$GATE.pc.in
  paramlog-on.pc:pkgconfig/paramlog-on.pc.in
  paramlog-off.pc:pkgconfig/paramlog-off.pc.in
], [], [GATE=$GATE])
AC_OUTPUT

AS_ECHO(["
paramlog $PACKAGE_VERSION
  Logging is $logging
  Back end: $backend
  Prefix:   $prefix
  Compiler: $CC $CFLAGS$pl_features
"])
