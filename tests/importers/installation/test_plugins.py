from clumpsim import scenario
from tests.importers.installation.support import detect, paper, radius, spigot, world, write

ROSE, WILD = "plugins/RoseStacker/config.yml", "plugins/WildStacker/config.yml"


def test_rosestacker(tmp_path):
    items = {"merge-radius": 4.5, "max-stack-size": 500, "instant-stack": False}
    items |= {"merge-into-newest": True, "reset-despawn-timer-on-merge": False}
    by_item = {
        "DIRT": {"enabled": False, "max-stack-size": 9},
        "BONE": {"enabled": True, "max-stack-size": 64},
        "EGG": {"enabled": True, "max-stack-size": -1},
    }
    write(tmp_path, paper() | spigot(default=radius(3.5)))
    write(tmp_path, {ROSE: {"item-stack-frequency": 40, "global-item-settings": items}})
    write(tmp_path, {"plugins/RoseStacker/item_settings.yml": by_item})
    assert scenario.load(tmp_path).start_rules == {
        "server": "rosestacker",
        "server_merge_radius": 3.5,
        "merge_radius": 4.5,
        "max_clump_size": 500,
        "stack_on_spawn": False,
        "merge_resets_age": False,
        "stack_interval": 40,
        "merge_survivor": "newer",
        "max_clump_size_by_item": {"minecraft:bone": 64, "minecraft:dirt": 0},
    }
    origins = detect(tmp_path).origins
    assert (origins["merge_radius"].file, origins["merge_radius"].text) == (ROSE, "4.5")
    assert origins["server_merge_radius"].file == "spigot.yml"


def test_wildstacker(tmp_path):
    def read(**items):
        return detect(write(tmp_path, paper() | {WILD: {"items": items}}))

    limits = {"all": 500, "BONE": 64, "EXAMPLE_ITEM": 1}
    server = read(limits=limits, blacklist=["DIRT"], **{"merge-radius": {"all": 3, "EGG": 1}})
    assert (server.name, server.rules["merge_radius"]) == ("wildstacker", 3)
    assert server.rules["merge_radius_by_item"] == {"minecraft:egg": 1}
    assert server.rules["max_clump_size"] == 500
    assert server.rules["max_clump_size_by_item"] == {"minecraft:bone": 64, "minecraft:dirt": 0}
    server = read(limits=limits, whitelist=["EGG"], **{"merge-radius": 2, "chunk-limit": 50})
    assert server.origins["merge_radius"].keys == ("items", "merge-radius")
    assert server.rules["max_clump_size"] == 0
    assert server.rules["max_clump_size_by_item"] == {"minecraft:egg": 500}
    assert any("items.chunk-limit is 50" in note for note in server.notes)


def test_a_plugin_that_is_off_or_gone_does_not_count(tmp_path):
    world(tmp_path / "world")
    world(tmp_path / "world_nether", "DIM-1")
    write(tmp_path, paper() | {ROSE: {"disabled-worlds": ["world_nether"]}})
    assert (detect(tmp_path).name, detect(tmp_path, "nether").name) == ("rosestacker", "paper")
    assert detect(write(tmp_path, {"plugins/Chunky-1.4.jar": ""})).name == "paper"
    assert detect(write(tmp_path, {"plugins/RoseStacker-1.5.30.jar": ""})).name == "rosestacker"
    off = {"global-item-settings": {"stacking-enabled": False}}
    assert detect(write(tmp_path, {ROSE: off})).name == "paper"


def test_of_two_stackers_the_second_is_named(tmp_path):
    server = detect(write(tmp_path, paper("1.21.4") | {ROSE: {}, WILD: {}}))
    assert server.name == "rosestacker" and "merge_survivor" not in server.rules
    assert any(note.endswith(": WildStacker") for note in server.notes)


def test_inspect_merges_as_the_plugin_does(tmp_path, answer):
    world(tmp_path / "world")
    write(tmp_path, paper() | {ROSE: {"global-item-settings": {"instant-stack": False}}})
    merging = answer("inspect", tmp_path)["merging"]
    assert (merging["game"], merging["now"], merging["by_radius"]["1"]) == (2, 1, 2)
    (tmp_path / ROSE).unlink()
    merging = answer("inspect", write(tmp_path, {WILD: {}}))["merging"]
    assert (merging["game"], merging["now"], merging["by_radius"]["1"]) == (2, 1, 2)


def test_wildstackers_word_for_all_items(tmp_path):
    def read(**items):
        return detect(write(tmp_path, paper() | {WILD: {"items": items}}))

    server = read(limits={"ALL": 500}, whitelist=["EGG", "all"], **{"merge-radius": {"All": 3}})
    assert (server.rules["merge_radius"], server.rules["max_clump_size"]) == (3, 500)
    assert server.origins["merge_radius"].keys[-1] == "All"
    server = read(limits={"BONE": 64}, blacklist=["ALL"], **{"merge-radius": {"EGG": 3}})
    assert (server.rules["merge_radius"], server.rules["max_clump_size"]) == (0, 0)
    assert "max_clump_size_by_item" not in server.rules
