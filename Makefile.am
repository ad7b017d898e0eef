# One non-recursive Makefile. Each directory adds to these lists from its own local.am.
ACLOCAL_AMFLAGS = -I m4
if SINGLE_HEADER
PUBLIC_CPPFLAGS = -Isingle -Isingle/forward -I$(srcdir)/include
else
PUBLIC_CPPFLAGS = -I$(srcdir)/include
endif
# On a 32-bit machine too, a log may outgrow 2 GiB and the clock may pass 2038.
# CMake takes its -D flags from here.
OWN_CPPFLAGS = -I$(srcdir)/src -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 \
    -DPARAMLOG_ENABLED=1 $(BACKEND_CPPFLAGS)
AM_CPPFLAGS = $(PUBLIC_CPPFLAGS) $(OWN_CPPFLAGS)
# Each file is compiled once, as position-independent code, which libparamlog.a holds too.
AM_LIBTOOLFLAGS = --tag=disable-static
AM_CFLAGS = -std=c11 -pthread $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
AM_CXXFLAGS = -std=c++17 -pthread $(WARNINGS)

# The examples follow --enable-logging, as a program built with paramlog.pc does.
if LOGGING
EXAMPLE_CPPFLAGS = $(PUBLIC_CPPFLAGS) -DPARAMLOG_ENABLED=1
EXAMPLE_LIBS = libparamlog.la
else
EXAMPLE_CPPFLAGS = $(PUBLIC_CPPFLAGS)
EXAMPLE_LIBS =
endif

detaildir = $(pkgincludedir)/detail
pkgconfig_DATA = paramlog.pc paramlog-on.pc paramlog-off.pc
cmakedir = $(libdir)/cmake/paramlog
cmake_DATA = cmake/paramlog-config.cmake cmake/paramlog-config-version.cmake
aclocaldir = $(datadir)/aclocal
dist_aclocal_DATA = aclocal/paramlog.m4
pkginclude_HEADERS =
detail_HEADERS =
bin_PROGRAMS =
noinst_PROGRAMS =
noinst_LTLIBRARIES =
check_PROGRAMS =
check_LTLIBRARIES =
EXTRA_PROGRAMS =
TESTS =
CLEANFILES =
EXTRA_DIST = README.md COPYING ChangeLog docs CMakeLists.txt cmake/library.cmake \
    cmake/read_autotools.cmake ruff.toml
dist_man_MANS = man/paramlog.1 man/paramlog.3

include include/local.am
include include/paramlog/local.am
include src/local.am
include src/tool/local.am
include src/tool/run/local.am
include single/local.am
include python/local.am
include examples/ggml/local.am
include examples/armnn/local.am
include examples/cortex-m/local.am
include examples/decoder/local.am
include examples/network/local.am
include examples/xnnpack/local.am
include bench/local.am
include tests/support/local.am
include tests/layers/local.am
include tests/os/local.am
include tests/text/local.am
include tests/plan/local.am
include tests/capture/local.am
include tests/render/local.am
include tests/settings/local.am
include tests/queue/local.am
include tests/recorder/local.am
include tests/sink/local.am
include tests/runtime/local.am
include tests/tensor/local.am
include tests/bare/local.am
include tests/tool/local.am
include tests/macros/local.am
include tests/types/local.am
include tests/checks/local.am
include tests/cxx/local.am
include tests/cuda/local.am
include tests/arm_compute/local.am
include tests/python/local.am
include tests/examples/local.am
include tests/build/local.am
include tests/release/local.am
include tests/docs/local.am
include tests/platforms/local.am

# The manual is installed as it is, so its links still work.
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(docdir)/docs'
	$(INSTALL_DATA) $(srcdir)/README.md '$(DESTDIR)$(docdir)'
	$(INSTALL_DATA) $(srcdir)/docs/* '$(DESTDIR)$(docdir)/docs'
uninstall-local:
	rm -rf '$(DESTDIR)$(docdir)/docs' '$(DESTDIR)$(docdir)/README.md'
