: "${ALLTOONE_PACKAGE:?set it with: git alltoone ci @site@ --package ADDRESS}"
tool=$(mktemp -d)
python3 -I -m venv "$tool"
"$tool/bin/pip" install --quiet --disable-pip-version-check -- "$ALLTOONE_PACKAGE"
