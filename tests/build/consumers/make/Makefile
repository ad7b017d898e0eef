LOGGING = off
CPPFLAGS += $(shell pkg-config --cflags paramlog-$(LOGGING))
LDLIBS += $(shell pkg-config --libs paramlog-$(LOGGING))

app: app.c
