import shutil

import pytest
from playwright.sync_api import sync_playwright
from small_site import fill, serving

import protdex


@pytest.fixture(scope="session")
def shared_library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    return fill(protdex.Index(folder / "index"), folder)


@pytest.fixture
def library(shared_library):
    yield shared_library
    (shared_library.folder / "corrections.tsv").unlink(missing_ok=True)


@pytest.fixture
def client(library):
    return protdex.web_app(library).test_client()


@pytest.fixture(scope="session")
def address(shared_library):
    with serving(shared_library) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(params=["desktop", "phone"])
def page(request, browser, address, library):
    """`page.use` works a control: by keyboard on the desktop, and by a tap on the phone.

    A test fails too if a script does, the policy is broken, another server is asked, or its last page is too wide.
    """
    is_phone, faults = request.param == "phone", []
    size = {"width": 360, "height": 700} if is_phone else {"width": 1280, "height": 800}
    page = browser.new_page(base_url=address, viewport=size, has_touch=is_phone)
    page.set_default_timeout(10_000)
    page.use = lambda control, key="Enter": control.tap() if is_phone else control.press(key)
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "console", lambda said: said.type == "error" and "status of 4" not in said.text and faults.append(said.text)
    )
    page.on("request", lambda asked: asked.url.startswith((address, "file:")) or faults.append(asked.url))
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
    page.close()
    assert not faults
