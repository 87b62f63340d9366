import pytest


@pytest.fixture(scope="session")
def user_files(real_records):
    folder = real_records.parent / "user-files"
    if not folder.is_dir():
        pytest.skip("the sample files are absent: put the folder user-files beside KOOPSCOPE_DATA")
    return folder


@pytest.fixture
def written(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
