from scrapy.exceptions import DropItem

from tests.crawls import ask, listing, shop


class DropsTea:
    def process_item(self, item):
        if item.name == "tea":
            raise DropItem("no tea")
        return item


def test_scraped_items_are_counted_once_and_after_the_users_pipelines(serve):
    description = shop(serve({"/search": listing("tea", "cup", "pot")}))
    result = ask(description, settings={"ITEM_PIPELINES": {DropsTea: 5000}})
    assert result.names == ["cup", "pot"]
    assert (result.stats["item_scraped_count"], result.stats["item_dropped_count"]) == (2, 1)
