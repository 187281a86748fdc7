"""Which mend is offered, when it is certain, and when the search gives up."""

from olsproof.repair import QUICK


def test_edits_of_different_summands_are_rivals(mend):
    mended = mend("2uv = 6uv - 5uv")
    assert len(mended.repairs) == 2
    assert not mended.certain


def test_of_two_places_for_one_letter_the_later_is_mended(mend):
    assert mend(r"\frac{(u + v)^2 - (u - v)^2}{4} = u \cdot u").text.endswith(r"u \cdot v")


def test_a_fix_that_would_break_the_next_link_is_not_certain(mend):
    mended = mend(r"(u + 1)^2 - 1 = u^2 + 4u = (u + 2)^2 - 2^2")
    assert mended.text.startswith("(u + 1)^2 - 1 = u^2 + 2u")
    assert not mended.certain


def test_a_slip_that_the_next_side_copies_is_still_mended(mend):
    assert mend(r"(u + 1)^2 - 1 = u^2 + 4u = u(u + 4)").certain


def test_a_whole_summand_is_not_deleted_unasked(mend):
    mended = mend(r"\frac{d}{du} u^2 = 2u + \lambda \sin u")
    assert mended.text == r"\frac{d}{du} u^2 = 2u "
    assert not mended.certain


def test_a_sum_to_be_worked_out_is_not_changed_to_suit_the_answer(mend):
    mended = mend(r"\sum_{j=1}^m u_j^2 = m\bar{u}")
    assert mended.text.startswith(r"\sum_{j=1}^m u_j^2 =")


def test_a_stray_symbol_on_the_left_is_mended_there(mend):
    mended = mend("(u + z)(u - v) = u^2 - v^2", suspect="z")
    assert mended.text == "(u + v)(u - v) = u^2 - v^2"
    assert mended.certain


def test_no_edit_makes_a_step_say_nothing(mend):
    assert mend("u + v = u + w").text != "u + v = u + v"
    assert "v - v" not in mend(r"u^2 = u \cdot u + (v - w)^2").text


def test_a_substitution_is_weak_evidence_and_a_sign_is_strong(mend):
    assert not mend("(u + v)^2 = u^2 + 2uw + w^2").repairs[0].strong
    assert mend("(u + v)^2 = u^2 - 2uv + v^2").repairs[0].strong


def test_sides_that_are_several_symbols_apart_are_not_searched(mend):
    mended = mend("pq + r = uv + w")
    assert not mended.repairs
    assert mended.readings == 1


def test_a_quick_search_reads_few_forms(mend):
    hopeless = r"\sin(u + v) \cos(uv) = \frac{u^3 + 5v}{1 + u^2 v^2} + 7u - v"
    quick, thorough = mend(hopeless, effort=QUICK), mend(hopeless)
    assert not thorough.repairs
    assert quick.readings < 30 < thorough.readings < 200


def test_the_residual_leads_straight_to_the_summand_that_is_off(mend):
    mended = mend(r"(p + q + r)^2 = p^2 + q^2 + r^2 + 2pq + pr + 2qr")
    assert mended.text.endswith("2pq + 2pr + 2qr")
    assert mended.readings < 15


def test_either_of_two_like_terms_may_have_the_wrong_coefficient(mend):
    assert not mend(r"(1 - 2u)^2 - 4u^2 + 4u = 1 - 4uv + 2vu").certain


def test_terms_may_cancel_in_the_middle_of_a_chain(mend):
    assert mend("0 = uv + uv = 0").text == "0 = uv - uv = 0"


def test_a_fraction_that_is_upside_down_is_turned_at_once(mend):
    mended = mend(r"\frac{uw - w}{v + 3} = w \cdot \frac{v + 3}{u - 1}", effort=QUICK)
    assert mended.text.endswith(r"w \cdot \frac{u - 1}{v + 3}")
    assert mended.readings < 12


def test_a_side_cannot_be_edited_into_a_function_that_it_lacks(mend):
    mended = mend(r"g(u, v) + u = \frac{(u - v)^2}{2} + 3u - w")
    assert not mended.repairs
    assert mended.readings < 45


def test_the_same_digit_elsewhere_in_the_next_side_is_no_copy_of_the_slip(mend):
    mended = mend(r"\frac{d}{du} (4u + 1)^2 = 2(4u + 1) = 8u + 2")
    assert mended.text.endswith("= 8(4u + 1) = 8u + 2")
    assert not mended.certain


def test_a_result_is_not_changed_unasked_if_exchanged_digits_explain_it(mend):
    assert not mend("(20 + 41) / 2 = 17").certain
    assert mend("(20 + 41) / 2 = 19").certain
