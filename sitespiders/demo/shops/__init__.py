"""The shops: a module for each one's pages, and a CSV file for its stock. All are invented."""

from sitespiders.demo.base_shop import Shop
from sitespiders.demo.shops.cratewise import Cratewise
from sitespiders.demo.shops.glimmerbox import Glimmerbox
from sitespiders.demo.shops.quillby import Quillby
from sitespiders.demo.shops.voltaro import Voltaro
from sitespiders.demo.shops.zwirbel import Zwirbel

SHOPS: tuple[type[Shop], ...] = (Quillby, Voltaro, Cratewise, Zwirbel, Glimmerbox)
