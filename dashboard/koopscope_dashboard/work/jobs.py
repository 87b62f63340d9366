"""Work off the server's event loop, where the latest request always wins."""

import logging
import threading
import time
from collections.abc import Collection, Generator, Iterator
from functools import partial

import param

import koopscope as ks
from koopscope.parallel import single_threaded_blas
from koopscope.progress import Progress, watching
from koopscope_dashboard.work.outbox import Outbox, Update
from koopscope_dashboard.work.turns import TURNS, Run, Superseded, current_run, make_way, resting
from koopscope_dashboard.work.workers import WorkerDied

Work = Iterator[Update | float]  # a number asks for a pause of that many seconds

LONG_RUN = 2  # seconds, after which nobody is following a slider any more
STATUS_DELAY = 0.2  # seconds; quicker steps never flash a message
STOPPED = "Stopped. What is on show may be unfinished, or belong to earlier settings."

logger = logging.getLogger(__name__)


class Activity(param.Parameterized):
    """What one visitor's jobs are doing, and the way from their threads back to the page."""

    progress = param.Parameter(Progress("Starting", 0, 0), doc="The latest report; None when idle.")
    problem = param.String()
    may_retry = param.Boolean(False, doc="Whether the problem might not recur.")
    settled = param.Event(doc="The last job has ended.")

    def __init__(self) -> None:
        super().__init__()
        self._reports: dict[Run, Progress] = {}
        self._refresh_due = False
        self.lock = threading.RLock()  # with no server to keep updates apart, hold it to change the page
        self._outbox = Outbox(self.stop_all)
        self.on_page(self._refresh)

    def on_page(self, update: Update) -> None:
        """Run `update` where it may touch the page."""
        with self.lock:
            self._outbox.send(update)

    def note(self, run: Run, progress: Progress | None) -> None:
        with self.lock:
            self._reports.pop(run, None)
            if progress is not None:
                self._reports[run] = progress
            if not self._refresh_due:
                self._refresh_due = True
                timer = threading.Timer(STATUS_DELAY, self.on_page, [self._refresh])
                timer.daemon = True
                timer.start()

    def end(self, run: Run) -> None:
        with self.lock:
            self.note(run, None)
            if self.is_done:
                self.param.trigger("settled")
                self._refresh()

    @property
    def is_done(self) -> bool:
        """Whether nothing is left that could change the page, though cancelled work may still be winding down."""
        return not self._live()

    def _live(self) -> dict[Run, Progress]:
        with self.lock:
            return {run: progress for run, progress in self._reports.items() if not run.stopped.is_set()}

    def wait_for_others(self, except_for: Collection["Job"] = ()) -> None:
        """Wait until the visitor's jobs, but for these, have ended."""
        with resting():
            while self._live().keys() - {job.latest for job in except_for}:
                time.sleep(0.05)
                ks.progress.checkpoint()

    def stop_all(self) -> None:
        for run in list(self._reports):
            run.stopped.set()

    def interrupt(self) -> None:
        """At the visitor's wish."""
        if not self.is_done:
            self.stop_all()
            self.param.update(problem=STOPPED, may_retry=True, progress=None)

    def _refresh(self) -> None:
        self._refresh_due = False
        self.progress = next(reversed(self._live().values()), None)


class Job:
    """Runs a generator in a thread when its turn comes, and applies the updates it yields.

    Starting again cancels the last run. Each run has its own thread, so that a factorisation which cannot be
    interrupted delays nothing new.
    """

    def __init__(self, activity: Activity) -> None:
        self.activity = activity
        self.latest = Run(activity)

    def start(self, work: Work) -> None:
        self.cancel()
        self.latest = Run(self.activity)
        self.activity.note(self.latest, Progress("Working", 0, 0))
        threading.Thread(target=self._run, args=(work, self.latest), daemon=True).start()

    def cancel(self) -> None:
        self.latest.stopped.set()

    def _run(self, work: Work, run: Run) -> None:
        def watch(progress: Progress | None) -> None:
            if progress and not run.stopped.is_set():
                self.activity.note(run, progress)
            if time.monotonic() - began > LONG_RUN:
                make_way()
            TURNS.take(run)

        def publish(update: Update) -> None:
            self.activity.on_page(lambda: run.stopped.is_set() or update())

        def complain(problem: str, may_retry: bool) -> None:
            publish(partial(self.activity.param.update, problem=problem, may_retry=may_retry))

        began = time.monotonic()
        current_run.set(run)
        try:
            with watching(watch), single_threaded_blas():
                watch(None)
                for step in work:
                    if callable(step):
                        publish(step)
                    else:
                        with resting():
                            run.stopped.wait(step)
                    watch(None)
        except Superseded:
            pass
        except ks.DataError as error:
            complain(str(error), may_retry=False)
        except (WorkerDied, MemoryError):
            complain("The worker for this request died, perhaps for lack of memory. Nothing else was affected.", True)
        except Exception as error:
            logger.exception("A computation failed")
            complain(f"This setting failed unexpectedly ({type(error).__name__}). The terminal has the details.", True)
        finally:
            if isinstance(work, Generator):
                work.close()  # lets go of whatever others are waiting for
            TURNS.leave(run)
            self.activity.on_page(partial(self.activity.end, run))
