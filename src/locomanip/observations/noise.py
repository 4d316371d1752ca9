"""What a critic sees of the actor's senses."""

from collections.abc import Mapping

from locomanip.core import Observation


def without_noise(senses: Mapping[str, Observation]) -> dict[str, Observation]:
    """The same terms at the same scales."""
    return {name: entry._replace(noise=0.0) for name, entry in senses.items()}
