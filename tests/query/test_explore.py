"""`explore`: what it shows, how it cuts, and what it says when it has nothing."""

from textwrap import dedent

import pytest

from cg.client import UsageError
from cg.protocol.exploring import Context, Explore
from support.daemon import write_files

STEPS = "".join(f"    step_{n} = parcel.measure_side({n}) + parcel.margin\n" for n in range(150))
POST = {
    "post/desk.py": dedent('''\
        from post.prices import quote_postage


        def accept(parcel):
            """Take a parcel from a customer and charge the postage."""
            check_label(parcel)
            return quote_postage(parcel)


        def check_label(parcel):
            if not parcel.label:
                raise ValueError("no label was stuck on")
        '''),
    "post/prices.py": dedent('''\
        def quote_postage(parcel):
            """Work out the postage of a parcel from its weight."""
            return rounded(parcel.weight * 3)


        def rounded(amount):
            return int(amount + 0.5)
        '''),
    "post/sorting.py": f"def sort_mail(parcel):\n{STEPS}    if parcel.fragile:\n        cushion = 418\n{STEPS}",
    "post/vans.py": "def refuel(van):\n    van.tank = van.capacity\n",
    "tests/test_prices.py": dedent("""\
        from post.prices import quote_postage


        def test_postage_of_a_parcel_by_weight(parcel):
            assert quote_postage(parcel) == 3
        """),
}


@pytest.fixture(scope="module")
def post(daemon, tmp_path_factory):
    client = daemon.client(write_files(tmp_path_factory.mktemp("post").resolve(), POST))
    client.init()
    yield client
    client.remove()


def shown(reply):
    return [excerpt.symbol.name for excerpt in reply.excerpts]


def steps(reply):
    return [(each.source.partition("#")[2], each.target.partition("#")[2], each.line) for each in reply.connections]


def test_a_question_gets_the_functions_and_how_they_connect(post):
    reply = post.explore("how is the postage charged from the weight")
    assert set(shown(reply)[:2]) == {"accept", "quote_postage"}
    assert "refuel" not in shown(reply)
    assert ("accept", "quote_postage", 7) in steps(reply)
    assert "post/desk.py#accept" in reply.entry_points


def test_a_callee_is_found_without_sharing_a_word(post):
    reply = post.explore("postage by weight")
    assert "rounded" in [*shown(reply), *(symbol.name for symbol in reply.further)]


def test_tests_lead_only_when_they_are_asked_for(post):
    assert shown(post.explore("postage of a parcel by weight"))[0] == "quote_postage"
    assert shown(post.explore("which tests check postage by weight"))[0] == "test_postage_of_a_parcel_by_weight"


def test_a_name_gets_a_short_answer_with_its_neighbours(post):
    assert post.text(Explore("how does quote_postage work")) == dedent('''\
        Flow (* entry point, @ line of the call):
        * accept → quote_postage @7
          quote_postage → rounded @3

        post/prices.py#quote_postage:1-3
        1\tdef quote_postage(parcel):
        2\t    """Work out the postage of a parcel from its weight."""
        3\t    return rounded(parcel.weight * 3)

        Ask next (node shows a symbol whole):
        post/prices.py#rounded:6-7
        post/desk.py#accept:4-7
        And 1 more: see callers, callees and impact.''')


def test_two_names_get_the_calls_between_them(post):
    reply = post.explore("how does `accept` get to rounded")
    assert shown(reply) == ["accept", "rounded", "quote_postage"]
    assert {("accept", "quote_postage", 7), ("quote_postage", "rounded", 3)} <= set(steps(reply))


@pytest.mark.parametrize("query", ["where does 'no label' come from", "ValueError: no label was stuck on"])
def test_a_message_leads_to_where_it_is_written(post, query):
    assert shown(post.explore(query))[0] == "check_label"


@pytest.mark.parametrize("query", ["is fragile mail cushioned", "mail 418"])
def test_a_long_function_is_cut_to_the_lines_that_matter_and_its_gaps_are_marked(post, query):
    excerpt = post.explore(query).excerpts[0]
    numbers = [line.line for line in excerpt.lines]
    assert {1, 152, 153} <= set(numbers)
    assert len(numbers) < 60
    left_out = [number for first, last in excerpt.gaps for number in range(first, last + 1)]
    assert sorted(numbers + left_out) == list(range(1, 304))
    assert post.text(Explore(query)).split("\n").count("…") >= len(excerpt.gaps) > 0


@pytest.mark.parametrize("query", ["sort_mail", "parcel margin postage label"])
def test_the_budget_is_kept_and_a_larger_one_buys_more(post, query):
    sizes = {budget: len(post.text(Explore(query, budget=budget))) for budget in (1000, 4000, 60_000)}
    assert all(200 < size <= budget for budget, size in sizes.items())
    assert sizes[1000] < sizes[60_000]


def test_an_open_call_is_never_shown_as_a_connection(project):
    client = project({"a.py": "def ship(crate):\n    crate.seal()\n", "b.py": "def seal(crate):\n    pass\n"})
    reply = client.explore("ship and seal a crate")
    assert set(shown(reply)) == {"ship", "seal"}
    assert reply.connections == []


@pytest.mark.parametrize("query", ["how is sourdough bread baked", "как работает кэш", "*** ((", "sourdough oven van"])
def test_nothing_relevant_is_said(post, query):
    assert post.text(Explore(query)).startswith("Nothing relevant found.")


def test_words_that_the_code_lacks_are_named(post):
    reply = post.explore("quote_postage by weight for a Zeppelin")
    assert (shown(reply)[0], reply.unmatched) == ("quote_postage", ["Zeppelin"])


@pytest.mark.parametrize("query", ['postage AND NOT "weight', "postage* OR (weight^) -{}: \0", "postage'; -- weight"])
def test_operators_are_plain_text(post, query):
    assert "quote_postage" in shown(post.explore(query))


def test_an_empty_or_huge_query_is_refused_and_a_long_one_says_what_was_used(post):
    with pytest.raises(UsageError, match="empty"):
        post.explore(" \n")
    with pytest.raises(UsageError, match="Shorten"):
        post.explore("parcel " * 20_000)
    assert "Only the first 60" in post.explore("postage " + " ".join(f"word{n}" for n in range(500))).notes[0]


def test_an_empty_project_has_nothing_relevant(project):
    assert project({"notes.txt": "parcel"}).explore("parcel weight").excerpts == []


def test_edits_leave_no_trace_in_an_answer(daemon, workspace, post):
    root = workspace(dict.fromkeys([*reversed(POST), "gone.py"], "def postage(parcel, weight):\n    pass\n" * 9))
    edited = daemon.client(root)
    (root / "gone.py").unlink()
    for name in reversed(POST):
        write_files(root, {name: POST[name]})
        edited.sync()
    for request in (Explore("parcel postage weight label"), Context("parcel postage weight label", mode="deep")):
        assert edited.ask(request) == post.ask(request)


def filler(count, indent=4):
    return "".join(f"{' ' * indent}total_{n} = combine_amounts({n}, other)\n" for n in range(count))


@pytest.fixture(scope="module")
def depot(daemon, tmp_path_factory):
    helpers = "".join(f"def a_tool_{n}():\n    pass\n" for n in range(9))
    tools = "".join(f"    a_tool_{n}()\n" for n in range(9))
    weigh = "def weigh_{}(other, axle):\n    other['MAX_AXLE_LOAD'].check(axle)\n" + filler(40)
    files = {
        "a.py": f"{helpers}def pack():\n{tools}    z_own_step()\ndef unpack():\n{tools}def z_own_step():\n    pass\n",
        "cranes.py": f"def hoist_container(other):\n{filler(55)}",
        "gates.py": f"def admit(other):\n{filler(150)}    if (\n        other.early\n        or other.late\n    ):\n"
        + f"{filler(150, 8)}        stamp_visa()\n{filler(150, 8)}",
        "fleet.py": dedent('''\
            class Fleet:
                """Lorries and their diesel."""

                def refuel(self, diesel):
                    self.log(diesel)
                    return "lorries have diesel"

                def log(self, diesel):
                    print("diesel for lorries", diesel)
            '''),
        "limits.py": "MAX_AXLE_LOAD = 9\nMAX_LOAD_AXLE_PAIRS = 2\nSPEED_CAP = 80\n",
        "scales.py": "from limits import SPEED_CAP\ndef drive():\n    return SPEED_CAP\n"
        + "".join(map(weigh.format, range(2))),
    }
    client = daemon.client(write_files(tmp_path_factory.mktemp("depot").resolve(), files))
    client.init()
    yield client
    client.remove()


def test_the_best_function_is_whole_if_it_is_of_middling_length(depot):
    best = depot.explore("hoisting a container").excerpts[0]
    assert (len(best.lines), best.gaps) == (56, [])


def test_a_block_is_introduced_by_the_start_of_its_header(depot):
    texts = [line.text.strip() for line in depot.explore("where is a visa stamped").excerpts[0].lines]
    assert {"stamp_visa()", "if ("} <= set(texts)
    assert "):" not in texts


def test_a_type_is_outlined_and_its_members_are_named_shortly_in_the_flow(depot):
    text = depot.text(Explore("the fleet of lorries and their diesel"))
    assert "Lorries and their diesel." in text
    assert text.count("lorries have diesel") == 1
    assert "* Fleet.refuel → log @5" in text
    assert "lorries have diesel" in depot.text(Explore("Fleet"))


def test_a_constant_that_a_question_spells_out_comes_first(depot):
    names = shown(depot.explore("what is the max axle load"))
    assert names[0] == "MAX_AXLE_LOAD"
    assert "MAX_LOAD_AXLE_PAIRS" not in names[:3]


def test_a_name_s_neighbours_are_its_own_helpers_and_a_value_s_are_its_readers(depot):
    further = {name: depot.explore(name).further for name in ("pack", "SPEED_CAP", "MAX_AXLE_LOAD")}
    assert further["pack"][0].name == "z_own_step"
    assert [symbol.name for symbol in further["SPEED_CAP"]] == ["drive"]
    assert [symbol.name for symbol in further["MAX_AXLE_LOAD"]] == ["weigh_0", "weigh_1"]
