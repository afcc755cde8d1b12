"""Where two events share no word, embeddings may still make one the other's parent."""


def test_a_near_vector_is_the_fallback_and_a_failing_model_costs_only_that(project, endpoint):
    project.init()
    project.map_get_batch()
    project.map_plan_file("bills.py", ["any"])
    invoice, _, price = (project.map_create_event("bills.py", word, word) for word in ("invoice", "dog", "price"))
    assert price.parent_event is None
    endpoint.answer = lambda texts: (400, {})
    assert project.map_rebuild_parent_events().notes[0].startswith("Not all events were compared by meaning.")
    endpoint.reset()
    reply = project.map_rebuild_parent_events()
    assert (reply.with_parent, reply.by_embedding) == (1, 1)
    assert project.map_event(price.id).parent.id == invoice.id
