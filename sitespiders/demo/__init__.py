"""Small shops on loopback, for the demo and the tests."""

from sitespiders.demo.faults import LASTING, TRANSIENT, Hostility
from sitespiders.demo.shop_server import RunningShops, running_shops

QUERY = "portable ssd"

__all__ = ["LASTING", "QUERY", "TRANSIENT", "Hostility", "RunningShops", "running_shops"]
