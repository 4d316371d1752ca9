"""A folder for each family of tasks, which registers its ids. Nothing below here knows an id."""

# The order is that of `env_ids()`.
from locomanip.tasks import g1, h1_2, go2, touch, former  # noqa: F401, I001
