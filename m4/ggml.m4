dnl The ggml example. ggml has no pkg-config file of its own in a build of llama.cpp.
AC_ARG_VAR([GGML_PREFIX], [where llama.cpp or ggml is installed, for the ggml example])
pl_found=no
AS_IF([test -n "$GGML_PREFIX"], [
  AS_IF([test -f "$GGML_PREFIX/include/ggml-cpu.h"], [pl_found=yes],
    [AC_MSG_ERROR([GGML_PREFIX: $GGML_PREFIX has no include/ggml-cpu.h])])])
PL_FEATURE([GGML], [$pl_found], [GGML_PREFIX=directory], [the ggml example])
