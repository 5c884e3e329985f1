"""Buy buttons, which say that a product can be had where no notice does."""

from sitespiders import vocabulary
from sitespiders.page.elements import Element, get_classes
from sitespiders.page.price_tags import MAX_LABEL_LENGTH


def says_buy(control: Element) -> bool:
    label = control.text_content().strip() or control.get("value", "")
    return vocabulary.starts_with(label[:MAX_LABEL_LENGTH], "add_to_cart", "buy")


def is_disabled(control: Element) -> bool:
    if control.get("disabled") is not None or control.get("aria-disabled") == "true":
        return True
    return any(name.endswith("disabled") for name in get_classes(control))
