def test_update_pressed_twice_is_one_job(api, review):
    job = api.client.post(f"{api.root}/jobs").json()
    assert job["state"] == "queued"
    assert api.client.post(f"{api.root}/jobs").json() == api.get()["job"] == job
    other = review("other")
    assert other.client.post(f"{other.root}/jobs").json()["id"] != job["id"]
    assert other.client.post(f"{other.root}/jobs/{job['id']}/cancel").status_code == 404


def test_a_cancelled_job_makes_room_for_the_next(api):
    job = api.client.post(f"{api.root}/jobs").json()
    assert api.client.post(f"{api.root}/jobs/{job['id']}/cancel").json()["state"] == "cancelled"
    assert api.client.post(f"{api.root}/jobs").json()["id"] != job["id"]
    assert api.get(f"/jobs/{job['id']}")["state"] == "cancelled"
