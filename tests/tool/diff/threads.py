"""diff matches threads and processes by what they did, and follows work through a pool."""
import random
import unittest

from runs import CHANGED, SAME, DiffTest, scope


def task(n, size=8, x="0.5"):
    return scope(f"task n={n}", f"pack size={size}", f"gemm x={x}")


def share(tasks, workers, seed):
    chance, threads = random.Random(seed), [[] for _ in range(workers)]
    for lines in chance.sample(tasks, len(tasks)):
        chance.choice(threads).extend(lines)
    return threads


class Threads(DiffTest):
    def test_ids_and_interleaving_do_not_count(self):
        streams = [[f"start stream={s}"] + [f"step n={n} x={s}.5" for n in range(50)] for s in range(6)]
        self.assertEqual(self.threads(streams, streams[::-1]), SAME)
        bad = [stream[:-1] + ["step n=49 x=9.5"] for stream in streams[::-1]]
        self.assertEqual(self.threads(streams, bad), (6, 0, 0))
        self.assertNotIn("moved", self.out)

    def test_order_counts_in_threads_that_trade_no_work(self):
        self.assertEqual(self.threads([["a s=1", "b s=1"], ["a s=2", "b s=2"]],
                                      [["a s=1", "b s=1"], ["b s=2", "a s=2"]]), (0, 1, 1))

    def test_order_counts_in_a_thread_that_keeps_most_of_its_work(self):
        one, two = ["a", "b", "c"], ["d", "e", "f"]
        good = [one + ["x", "init", "use"], two]
        self.assertEqual(self.threads(good, [one + ["init", "use"], two + ["x"]]), SAME)
        self.assertEqual(self.threads(good, [one + ["use", "init"], two + ["x"]]), (0, 1, 1))

    def test_any_of_several_equal_calls_may_be_the_one_that_moved(self):
        one, two = ["x", "y"] * 4, ["d", "e", "f"]
        self.assertEqual(self.threads([one, two], [one[1:], two + ["x"]]), SAME)

    def test_a_missing_thread_is_missing(self):
        self.assertEqual(self.threads([["a"], ["b", "c"]], [["a"]]), (0, 2, 0))

    def test_a_thread_for_each_request(self):
        good, bad = ([task(n, x=x) for n in range(2000)] for x in ("0.5", "0.51"))
        self.assertEqual(self.threads(good, bad[::-1], "-a", "0.1"), SAME)


class Pools(DiffTest):
    tasks = [task(n) for n in range(60)]

    def test_work_may_move_and_the_pool_may_grow(self):
        for seed in range(10):
            self.assertEqual(self.threads(share(self.tasks, 1 + seed % 4, seed),
                                          share(self.tasks, 4, seed + 99)), SAME)
            self.assertIn("moved to another thread", self.out)

    def test_faults_are_found_in_work_that_moved(self):
        for seed in range(5):
            for fault, expected in ([task(7, size=9)], CHANGED), ([], (0, 4, 0)), ([task(7)] * 2, (0, 0, 4)):
                bad = self.tasks[:7] + fault + self.tasks[8:]
                self.assertEqual(self.threads(share(self.tasks, 3, seed), share(bad, 3, seed + 99)), expected)
                self.assertIn("task n=7", self.out)

    def test_values_swapped_between_tasks_differ(self):
        good, bad = self.tasks + [task(98, 1), task(99, 2)], self.tasks + [task(98, 2), task(99, 1)]
        self.assertEqual(self.threads(share(good, 3, 1), share(bad, 3, 2)), (2, 0, 0))

    def test_moved_work_may_round_differently(self):
        good, bad = ([task(n, x=f"{n}.{digit}") for n in range(60)] for digit in "12")
        self.assertEqual(self.threads(share(good, 3, 1), share(bad, 3, 2), "-a", "0.2"), SAME)

    def test_workers_may_have_a_scope_and_the_caller_may_help(self):
        def run(seed):
            own, *others = share(self.tasks, 4, seed)
            return [["init", *scope("run", *own)], *(scope("worker", *lines) for lines in others)]
        self.assertEqual(self.threads(run(1), run(2)), SAME)

    def test_each_task_may_be_another_function(self):
        nodes = [scope(f"node{n}", "gemm") for n in range(20)]
        self.assertEqual(self.threads(share(nodes, 3, 1), share(nodes, 3, 2)), SAME)


unittest.main()
