"""Records in the shapes that other tools write."""

THINKING = "Maybe the glass repaired itself. Decision: WITHIN_SCOPE"


def openai_line(case_id, body, status=200):
    response = {"status_code": status, "request_id": "req_1", "body": body}
    return {"id": "batch_req_1", "custom_id": case_id, "response": response, "error": None}


def chat(case_id, *texts, stop="stop", model="gpt", **more):
    messages = ({"role": "assistant", "content": text, **more} for text in texts)
    choices = [{"finish_reason": stop, "message": message} for message in messages]
    return openai_line(case_id, {"model": model, "choices": choices})


def responses(case_id, text, status="completed", part="output_text", **more):
    key = "text" if part == "output_text" else part
    output = [
        {"type": "reasoning", "content": [{"type": "reasoning_text", "text": THINKING}]},
        {
            "type": "message",
            "phase": "commentary",
            "content": [{"type": "output_text", "text": THINKING}],
        },
        {"type": "message", "phase": "final_answer", "content": [{"type": part, key: text}]},
    ]
    return openai_line(case_id, {"status": status, "error": None, "output": output, **more})


def anthropic(case_id, text, stop="end_turn"):
    halves = ({"type": "text", "text": half} for half in (text[:15], text[15:]))
    content = [{"type": "thinking", "thinking": THINKING}, *halves]
    message = {"model": "claude", "content": content, "stop_reason": stop}
    return {"custom_id": case_id, "result": {"type": "succeeded", "message": message}}


def lm_eval(case_id, *texts, name="none"):
    doc = {"case_id": case_id}
    return {"doc_id": 0, "doc": doc, "resps": [texts], "filtered_resps": ["?"], "filter": name}


def inspect_sample(case_id, text, stop="stop", **more):
    content = [{"type": "reasoning", "reasoning": THINKING}, {"type": "text", "text": text}]
    choices = [{"message": {"content": content}, "stop_reason": stop}]
    return {"id": case_id, "epoch": 1, "output": {"choices": choices}, **more}


def inspect_log(*samples):
    return {"version": 2, "status": "success", "eval": {"task": "t"}, "samples": samples}


def promptfoo_result(case_id, text, provider="echo", prompt=0, **more):
    return {
        "id": "3f2a",
        "vars": {"case_id": case_id},
        "provider": {"id": provider, "label": ""},
        "promptIdx": prompt,
        "response": {"output": text},
        "failureReason": 0,
        **more,
    }


def promptfoo(*results):
    return {"evalId": "eval-1", "results": {"version": 3, "results": results}}
