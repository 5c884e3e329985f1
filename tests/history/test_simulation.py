"""A short run of benchmarks/alerts: the real watch, over shops whose true events are known."""

from benchmarks.alerts import Claim, score_claims, simulate


def test_no_false_or_repeated_alert_and_no_missed_event():
    events, claims = simulate(seed=1, days=15)
    score = score_claims(events, claims)
    assert (score.false_alerts, score.repeated_alerts, score.false_vanishings) == ([], [], [])
    assert score.share_told >= 0.99
    assert {event.kind for event in events} == {"under", "down", "back", "vanished"}

    # The score notices each kind of fault.
    alert = next(claim for claim in claims if claim.kind == "down")
    false, gone = alert._replace(price=alert.price + 1), Claim("api", "vanished", "Mug", 1, 5)
    spoilt = score_claims(events, [*claims, alert, false, gone])
    found = spoilt.false_alerts, spoilt.repeated_alerts, spoilt.false_vanishings
    assert found == ([false], [alert], [gone])
    late = score_claims(events, [claim._replace(day=claim.day + 2) for claim in claims])
    assert late.share_told < 0.5
