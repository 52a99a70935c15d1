"""The development set: the common kinds of secret in chat, and their look-alikes."""


def bare(name):
    """A provider's token in running prose, where only its shape gives it away."""
    return [
        t.replace("@", f"«{name}»")
        for t in (
            "here you go: @",
            "I get a 401 with @, any idea why?",
            "use @ for now",
            "用这个@试一下",
            "换成 @ 还是报错。",
        )
    ]


SECRET = {
    "deepseek": bare("deepseek") + ["export DEEPSEEK_API_KEY=«deepseek»"],
    "openai": bare("openai") + ['client = OpenAI(api_key="«openai»")'],
    "anthropic": bare("anthropic") + ["ANTHROPIC_API_KEY=«anthropic» node agent.js"],
    "github": bare("github") + ["echo «github» | gh auth login --with-token"],
    "aws": [
        "[default]\naws_access_key_id = «aws_id»\naws_secret_access_key = «aws_secret»",
        "export AWS_ACCESS_KEY_ID=«aws_id»\nexport AWS_SECRET_ACCESS_KEY=«aws_secret»",
    ],
    "slack": bare("slack") + ["SLACK_BOT_TOKEN=«slack»"],
    "npm": bare("npm") + ["//‹host›/:_authToken=«npm»"],
    "pypi": bare("pypi") + ["twine upload -u __token__ -p «pypi» dist/*"],
    "alibaba": [
        "AccessKey ID：«ali_id»\nAccessKey Secret：«any30»",
        "oss:\n  accessKeyId: «ali_id»\n  accessKeySecret: «any30»",
    ],
    "tencent": [
        "腾讯云的 SecretId 是 «tencent_id»，SecretKey 是 «any32»",
        "TENCENTCLOUD_SECRET_ID=«tencent_id»\nTENCENTCLOUD_SECRET_KEY=«any32»",
    ],
    "feishu": [
        '{"app_id": "cli_‹hex16›", "app_secret": "«any32»"}',
        "飞书返回的 tenant_access_token：«feishu»",
        "通知发到 https://open.feishu.cn/open-apis/bot/v2/hook/«uuid»",
    ],
    "prose-en": [
        "the password is «pw» and the user is ‹word›",
        "My API key is «any32», keep it handy",
        "log in as admin with password «pw»",
        "Password: «pw»",
    ],
    "prose-zh": ["数据库密码是«pw»，帮我连一下", "账号 ‹word›，密码 «pw»", "密钥是 «any32»", "口令为«pw»。"],
    "full-width": ["密码：«pw»", "用户名：‹word›\npassword：«pw»", "API Key：«any32»", "令牌：«hex40»，别外传"],
    "curl": [
        'curl -H "Authorization: Bearer «any40»" https://‹host›/v1/models',  # gitleaks:allow
        "curl -H 'Authorization: Basic «basic»' https://‹host›/",
        "curl -u '‹word›:«pw»' https://‹host›/api",
        'curl -H "X-API-Key: «hex32»" https://‹host›/v2/items',
    ],
    "dotenv": [
        "PORT=3000\nDB_PASSWORD=«pw»\nDEBUG=true",
        "NODE_ENV=production\nSECRET_KEY=«hex64»",
        'SMTP_HOST=‹host›\nSMTP_PASS="«pw»"',
        "APP_NAME=‹word›\nSERVICE_TOKEN=«any32»",
    ],
    "yaml": [
        'db:\n  host: ‹host›\n  password: "«pw»"\n  pool: 5',
        "oauth:\n  client_secret: «any40»\n  scope: read",
        "runner:\n  token: «hex40»",
    ],
    "json": [
        '{"user": "‹word›", "password": "«pw»"}',
        '{\n  "apiKey": "«any32»",\n  "timeout": 30\n}',
        '{"access_token":"«any40»","refresh_token":"«any40»","expires_in":7200}',
    ],
    "url-password": [
        "postgres://‹word›:«url_pw»@‹host›:5432/app",
        "REDIS_URL=redis://:«url_pw»@‹host›:6379/0",
        "git clone https://‹word›:«url_pw»@‹host›/team/app.git",
    ],
    "url-query": [
        "open https://‹host›/?token=«any43» in the browser",
        "GET https://‹host›/v1/geo?q=park&api_key=«hex32»",
    ],
    "cookie-header": [
        "Cookie: sid=«any32»; theme=dark",
        "Set-Cookie: JSESSIONID=«hex32»; Path=/; HttpOnly",
        "curl -b 'session=«hex32»' https://‹host›/me",
    ],
    "cookie-jar": [
        "# Netscape HTTP Cookie File\n.‹host›\tTRUE\t/\tTRUE\t‹num10›\tsid\t«any32»",
        "#HttpOnly_‹host›\tFALSE\t/\tTRUE\t0\tauth\t«hex40»",
    ],
    "jwt": bare("jwt"),
    "pem": ["«pem»", "this key will not load:\n«pem»\nwhat is wrong?"],
}

HARMLESS = {
    "git-sha": ["revert ‹hex40› please", "commit ‹hex40›\nfix: refresh the token cache", "回滚到 ‹hex7› 这个提交"],
    "uuid": ["request id ‹uuid› timed out", "resume session-‹uuid›", '{"id": "‹uuid›", "state": "done"}'],
    "digest": ["image: app@sha256:‹hex64›", '"integrity": "sha512-‹sha512›"', "md5 校验值是 ‹hex32›"],
    "token-count": [
        "max_tokens=4096",
        '{"max_tokens": ‹num4›, "prompt_tokens": ‹num3›}',
        "token_limit: ‹num6›",
        "这次一共用了 ‹num5› 个 token",
    ],
    "variable": [
        "password=${DB_PASSWORD}",
        "export API_KEY=$DEEPSEEK_API_KEY",
        'curl -H "Authorization: Bearer $TOKEN" https://‹host›',
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "postgres://app:${PGPASSWORD}@‹host›/app",
    ],
    "code": [
        "const apiKey = process.env.API_KEY",
        "password = os.environ['DB_PASSWORD']",
        "secret = load_secret(path)",
        "interface Login { password: string; token?: string }",
        "password = request.form.get('password')",
    ],
    "placeholder": [
        "api_key: <your-api-key>",
        "DEEPSEEK_API_KEY=YOUR_API_KEY_HERE",
        "password: ********",
        "DB_PASSWORD=\nDB_PORT=5432",
    ],
    "path": [
        "the key is in ~/.ssh/id_ed25519",
        "password_file: /run/secrets/db_password",
        "edit src/auth/token-refresh-service.ts",
        "PWD=/srv/‹word›/current",
        "密钥文件放在 /etc/‹word›/server.key",
    ],
    "prose-en": [
        "the password is wrong, so reset it",
        "The token is expired and the secret is rotated weekly.",
        "we need basic internationalization first",
        "Never print a password or an API key in the logs.",
    ],
    "prose-zh": [
        "密码是多少我忘了",
        "密码：至少八位，包含大小写",
        "以后不要把密钥写进代码",
        "令牌过期了，重新登录一下",
    ],
    "url": [
        "see https://‹host›/docs/auth?page=2&sort=created_at",
        "git clone ssh://git@‹host›:2222/team/app.git",
        "https://‹host›/team/app/commit/‹hex40›",
    ],
    "prefix": [
        "check out task-‹num4›-refactor-payment-service",
        "npm_config_cache is set by the installer",
        "OpenAI keys start with sk- and GitHub ones with ghp_",
        "the disk-usage-report-generator job failed",
    ],
    "setting": [
        "password_min_length: 12",
        "token_type: Bearer",
        "secret_name: ‹word›-tls",
        "PasswordAuthentication no",
        "cookie: { secure: true, maxAge: ‹num5› }",
    ],
    "public": ["‹public_pem›", "background: url(data:image/png;base64,‹blob›)"],
}
