echo "To let the job push, turn on 'Allow Git push requests to the repository' under Settings, CI/CD," >&2
echo "Job token permissions; or put an access token with write_repository in ALLTOONE_TOKEN." >&2
