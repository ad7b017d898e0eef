/* One lane's ring, and how the writer naps, sleeps, retires and is woken or started again.
 * The names are those of src/queue/ring.h and of produce.c and writer.c in src/runtime.
 * A line takes the general path, or the inline path if the cursor is open and has room.
 *
 * It checks that records are read whole, once and in order, and that when all is at rest, every
 * record is written and no producer waits. The writer's long sleep has no timeout here, so a lost
 * wake-up is an error. Lanes share only `flags`, so one lane stands for all.
 *
 * Each shared access is a step, and they are sequentially consistent but for one: a commit may stay
 * in the producer's store buffer past its look at `flags`. It has left by the end of a nap.
 *
 * $BROKEN picks a step to break, from the list below; 0 breaks none. */
#define COMMIT_BEFORE_FILLING 1
#define FREE_BEFORE_READING 2
#define IGNORE_FULL_RING 3
#define SLEEP_WITHOUT_NAP 4
#define READ_COUNT_LATE 5
#define NO_WAKE_AFTER_LOCK 6
#define RETIRE_WITHOUT_DRAIN 7
#define RETIRE_WITHOUT_LOOKING 8
#define WAKE_WITHOUT_COUNT 9
#define CURSOR_PAST_TAIL 10
#define NO_LOOK_AFTER_INLINE_COMMIT 11
#define CURSOR_OUTLIVES_THREAD 12

#define SLOTS 2
#define RECORDS 5
#define NAPS_BEFORE_SLEEP 2
#define START 254 /* positions wrap at 256 */
#define USED(to, from) ((to - from + 256) % 256)
#define NEXT(position) ((position + 1) % 256)
#define NO_WRITER 2
#define ASLEEP 4

byte broken;
byte slot[SLOTS];
byte head = START, tail = START, read = START;
byte own_head = START; /* the head as the producer sees it */
byte flags = NO_WRITER;
bool count_changed; /* since the writer read it */
bool lane_taken, locked, writer_runs, in_call;
byte returned, written;
bool cursor_open; /* it is only ever opened while `flags` is 0 */
byte cursor_room;

inline fence() { head = own_head }
inline lock() { atomic { !locked -> locked = true } }

inline wake_writer() {
    atomic { fence(); flags = flags & ~ASLEEP };
    count_changed = count_changed || broken != WAKE_WITHOUT_COUNT
}

inline attend() {
    if
    :: flags & NO_WRITER ->
        fence();
        lock();
        if
        :: flags & NO_WRITER ->
            !writer_runs; /* join_writer */
            writer_runs = true;
            flags = 0
        :: else
        fi;
        locked = false;
        skips = broken == NO_WAKE_AFTER_LOCK
    :: else
    fi;
    if
    :: (flags & ASLEEP) && !skips -> wake_writer()
    :: else
    fi;
    skips = false
}

/* The producer's sleep has a timeout, so it ends whenever another round would help. */
inline make_room() {
    do
    :: USED(own_head, tail) >= SLOTS && broken != IGNORE_FULL_RING ->
        attend();
        wake_writer();
        USED(own_head, tail) < SLOTS || flags
    :: else -> break
    od
}

inline close_cursor() { atomic { cursor_open = false; cursor_room = 0 } }

inline write_record() {
    if
    :: broken == COMMIT_BEFORE_FILLING ->
        own_head = NEXT(own_head);
        slot[(own_head + 1) % SLOTS] = returned + 1
    :: else ->
        slot[own_head % SLOTS] = returned + 1;
        own_head = NEXT(own_head)
    fi
}

inline general_path() {
    close_cursor();
    if
    :: !lane_taken -> atomic { fence(); lane_taken = true }
    :: else
    fi;
    make_room();
    write_record();
    if
    :: flags -> attend()
    :: else ->
        cursor_open = true;
        cursor_room = SLOTS - USED(own_head, tail) + (broken == CURSOR_PAST_TAIL)
    fi
}

/* paramlog_end_ */
inline inline_path() {
    write_record();
    cursor_room--;
    if
    :: flags && broken != NO_LOOK_AFTER_INLINE_COMMIT -> close_cursor(); attend()
    :: else
    fi
}

/* Between any two lines, the thread may end and another take the lane, or all may fall silent. */
proctype producer() {
    bool skips;
    do
    :: returned < RECORDS ->
        in_call = true;
        if
        :: cursor_room > 0 && !flags -> inline_path() /* paramlog_begin_ */
        :: cursor_open && cursor_room == 0 && !flags -> /* move_on */
            cursor_room = SLOTS - USED(own_head, tail);
            if
            :: cursor_room > 0 -> inline_path()
            :: else -> general_path()
            fi
        :: general_path()
        fi;
        atomic { returned++; in_call = false }
    :: atomic { lane_taken ->
        fence();
        if
        :: broken != CURSOR_OUTLIVES_THREAD -> close_cursor()
        :: else
        fi;
        lane_taken = false }
    :: break
    od
}

proctype store_buffer() {
end: do
    :: atomic { head != own_head -> fence() }
    od
}

inline drain() {
    limit = head;
    drained = limit != read;
    if
    :: broken == FREE_BEFORE_READING -> tail = limit
    :: else
    fi;
    do
    :: atomic { read != limit ->
        assert(slot[read % SLOTS] == written + 1);
        written++;
        read = NEXT(read) }
    :: else -> break
    od;
    atomic { tail = read; limit = 0 }
}

inline retire() {
    flags = flags | NO_WRITER;
    if
    :: lane_taken && broken != RETIRE_WITHOUT_LOOKING -> flags = flags & ~NO_WRITER
    :: else ->
        retired = true;
        if
        :: broken != RETIRE_WITHOUT_DRAIN -> drain()
        :: else
        fi
    fi
}

proctype writer() {
    byte quiet_passes, limit;
    bool drained, retired, was_asleep;
end_not_started:
    writer_runs;
    do
    :: count_changed = false;
        lock();
        drain();
        quiet_passes = (drained -> 0 : quiet_passes + (quiet_passes < NAPS_BEFORE_SLEEP));
        if
        :: quiet_passes == NAPS_BEFORE_SLEEP && !lane_taken -> retire()
        :: else
        fi;
        locked = false;
        if
        :: retired -> break
        :: !retired && quiet_passes < NAPS_BEFORE_SLEEP /* a short nap, or none */
        :: !retired && quiet_passes == NAPS_BEFORE_SLEEP ->
            atomic { was_asleep = (flags & ASLEEP) != 0; flags = flags | ASLEEP };
            count_changed = count_changed && broken != READ_COUNT_LATE;
            if
            :: was_asleep ->
end_asleep:     count_changed
            :: !was_asleep -> head == own_head || broken == SLEEP_WITHOUT_NAP
            fi
        fi
    od;
    atomic { quiet_passes = 0; retired = false; writer_runs = false };
    goto end_not_started
}

init {
    c_code { now.broken = atoi(getenv("BROKEN")); };
    atomic { run producer(); run store_buffer(); run writer() };
    timeout;
    assert(!in_call && written == returned)
}
