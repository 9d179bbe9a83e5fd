"""What the tests of returns and approvals share."""

from bozza.approval.enrolment import Enrolment
from tests.support.desk import html
from tests.support.office import accept_all, settle, start_return

PASSPHRASE = "perché no, sette tigri"
AS_SCRIPT = {"accept": "application/json"}


def enrol_passphrase(desk, operator="anna"):
    enrolment = Enrolment(desk.office.store)
    return enrolment.enrol_passphrase(operator, enrolment.first_code(operator), PASSPHRASE)


def ready_review(desk, *papers, **whose):
    return_id = start_return(desk.office, *papers, **whose)
    settle(desk.office, return_id)
    accept_all(desk.office)
    return desk.office.reviews.freeze(return_id, "assistant")


def form_of(page, action, **holding):
    """The address and values of the form with this action whose inputs hold those values."""
    for form in html(page).forms:
        values = dict(form.form_values())
        if form.get("action", "").endswith(action) and holding.items() <= values.items():
            return form.get("action"), values
    raise AssertionError(f"No form for {action} with {holding}")


def send(client, page, action, holding, **changes):
    address, values = form_of(page, action, **holding)
    return client.post(address, data=values | changes)


def with_passkey(client, page, action, passkey, origin):
    """Post a form as the page's script does."""
    address, values = form_of(page, action)
    asked = client.post(address, data=values | {"step": "options"}, headers=AS_SCRIPT).json()
    signed = values | {"ticket": asked["ticket"], "answer": passkey.get(asked["options"], origin)}
    return client.post(address, data=signed)


def said(page, element_id):
    return " ".join(" ".join(html(page).xpath(f"//*[@id='{element_id}']//text()")).split())


def plug_in_passkey(page):
    """Chromium's virtual authenticator. Returns a function that sets whether it recognises its owner."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("WebAuthn.enable")
    options = {"protocol": "ctap2", "transport": "internal", "hasUserVerification": True, "isUserVerified": True}
    plugged = devtools.send("WebAuthn.addVirtualAuthenticator", {"options": options})
    return lambda verified: devtools.send("WebAuthn.setUserVerified", plugged | {"isUserVerified": verified})
