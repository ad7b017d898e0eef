// Scopes that end out of order, or on another thread. Usage: coroutines turns|handover|fibers
#include <paramlog.h>

#include <coroutine>
#include <string>
#include <thread>
#include <ucontext.h>

static constexpr int rounds = 50;

struct task {
    struct promise_type {
        task get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_never initial_suspend()
        {
            return {};
        }
        std::suspend_never final_suspend() noexcept
        {
            return {};
        }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
};

static task infer(int request)
{
    PARAMLOG_SCOPE(request);
    co_await std::suspend_always{};
}

static void probe(const char *where)
{
    PARAMLOG_SCOPE(where);
}

static void take_turns()
{
    for (int round = 0; round < rounds; round++) {
        const task first = infer(1), second = infer(2);
        first.handle.resume();
        second.handle.resume();
    }
}

// Two are always open, and each ends on a new thread, inside a scope of that thread.
static void hand_over()
{
    const auto finish = [](task started) {
        std::thread([started] {
            PARAMLOG_SCOPE();
            started.handle.resume();
            probe("worker");
        }).join();
    };
    task earlier = infer(1);
    for (int round = 1; round < 2 * rounds; round++) {
        const task later = infer(1 + round % 2);
        finish(earlier);
        earlier = later;
    }
    finish(earlier);
}

static ucontext_t scheduler, fibers[2];

static void infer_in_fiber(int request)
{
    PARAMLOG_SCOPE(request);
    swapcontext(&fibers[request - 1], &scheduler);
}

static void switch_fibers()
{
    static char stacks[2][1 << 16];
    for (int turn = 0; turn < 4 * rounds; turn++) {
        ucontext_t *fiber = &fibers[turn % 2];
        if (turn % 4 < 2) {
            getcontext(fiber);
            fiber->uc_stack.ss_sp = stacks[turn % 2];
            fiber->uc_stack.ss_size = sizeof *stacks;
            fiber->uc_link = &scheduler;
            makecontext(fiber, reinterpret_cast<void (*)()>(infer_in_fiber), 1, 1 + turn % 2);
        }
        swapcontext(&scheduler, fiber);
    }
}

int main(int, char **argv)
{
    const std::string how = argv[1];
    {
        PARAMLOG_SCOPE();
        (how == "turns" ? take_turns : how == "handover" ? hand_over : switch_fibers)();
        probe("inside");
        PARAMLOG_MSG(PARAMLOG_INFO, "done");
    }
    probe("after");
}
