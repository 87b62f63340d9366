"""Computing for many visitors at once: jobs, their turns, the shared cache and worker processes."""
