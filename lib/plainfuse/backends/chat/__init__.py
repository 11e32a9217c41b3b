"""The one client of a served model, live or by files. It speaks OpenAI's chat completions."""
