"""The outside functions and methods that have an effect, by their names as the linker spells them.

Invariant: a name is matched whole, and only where the linker has found that the call leaves the project.
"""

import functools

from cgd.semantics.library import Effect

_VERBS = "get post put patch delete head options request"
_REDIS_READS, _REDIS_WRITES = "get mget hget hgetall exists", "set setex mset hset delete del incr expire"
_SPRING, _DJANGO = "org.springframework", "django.core"

# Each row is a kind with its action, some owners, and their members. The owner "" stands for none.
_ROWS: dict[str, list[tuple[str, str, str]]] = {
    "python": [
        ("http send", "requests requests.Session httpx httpx.Client httpx.AsyncClient", f"{_VERBS} send stream"),
        ("http send", "aiohttp.ClientSession", _VERBS),
        ("http send", "", "urllib.request.urlopen urllib3.request pycurl.Curl.perform"),
        ("mail send", f"{_DJANGO}.mail", "send_mail send_mass_mail mail_admins mail_managers"),
        ("mail send", f"{_DJANGO}.mail.EmailMessage {_DJANGO}.mail.EmailMultiAlternatives flask_mail.Mail", "send"),
        ("mail send", "smtplib.SMTP smtplib.SMTP_SSL", "sendmail send_message"),
        ("queue send", "", "celery.Celery.send_task rq.Queue.enqueue django_rq.enqueue kafka.KafkaProducer.send"),
        ("cache read", f"{_DJANGO}.cache.cache", "get get_many has_key"),
        ("cache write", f"{_DJANGO}.cache.cache", "set set_many add get_or_set delete delete_many incr decr clear"),
        ("cache read", "redis.Redis redis.asyncio.Redis", _REDIS_READS),
        ("cache write", "redis.Redis redis.asyncio.Redis", _REDIS_WRITES),
        ("database use", "django.db.connection.cursor sqlite3.connect sqlite3.Connection", "execute executemany"),
        ("file use", "", "open io.open pathlib.Path.open aiofiles.open"),
        ("file read", "", "pathlib.Path.read_text pathlib.Path.read_bytes os.listdir os.scandir os.walk"),
        ("file write", "pathlib.Path", "write_text write_bytes unlink mkdir rename touch rmdir"),
        ("file write", "os", "remove unlink rename replace mkdir makedirs rmdir"),
        ("file write", "shutil", "copy copy2 copyfile copytree move rmtree"),
        ("process run", "subprocess", "run call check_call check_output Popen getoutput"),
        ("process run", "", "os.system os.popen asyncio.create_subprocess_exec asyncio.create_subprocess_shell"),
    ],
    "javascript": [
        ("http send", "", "fetch window.fetch axios got ky node-fetch undici.fetch undici.request $fetch"),
        ("http send", "axios axios.AxiosInstance got ky superagent @nestjs/axios.HttpService", _VERBS),
        ("http send", "@angular/common/http.HttpClient", _VERBS),
        ("http send", "http https", "get request"),
        ("mail send", "nodemailer.Transporter @nestjs-modules/mailer.MailerService", "sendMail"),
        ("mail send", "@sendgrid/mail", "send"),
        ("queue send", "bull bull.Queue bullmq.Queue", "add addBulk"),
        ("queue send", "@nestjs/microservices.ClientProxy kafkajs.Producer", "emit send"),
        ("queue send", "amqplib.Channel", "publish sendToQueue"),
        ("cache read", "ioredis ioredis.Redis redis.RedisClientType cache-manager.Cache", _REDIS_READS),
        ("cache write", "ioredis ioredis.Redis redis.RedisClientType cache-manager.Cache", _REDIS_WRITES),
        ("database use", "pg.Pool pg.Client pg.PoolClient", "query"),
        ("file read", "fs fs.promises fs/promises", "readFile readFileSync readdir readdirSync createReadStream"),
        ("file write", "fs fs.promises fs/promises", "writeFile appendFile unlink rm mkdir rename copyFile"),
        ("file write", "fs", "writeFileSync appendFileSync unlinkSync rmSync mkdirSync renameSync createWriteStream"),
        ("process run", "child_process", "exec execSync execFile execFileSync spawn spawnSync fork"),
        ("process run", "", "execa execa.execa"),
    ],
    "php": [
        ("http send", "Http", f"{_VERBS} send"),
        ("http send", "", "curl_exec"),
        ("mail send", "", "mail Mail.send Mail.queue Mail.later Mail.raw Notification.send"),
        ("queue send", "", "dispatch Queue.push Queue.later Bus.dispatch"),
        ("queue send", "Dispatchable ShouldQueue Queueable", "dispatch dispatchIf dispatchAfterResponse"),
        ("cache read", "Cache Redis", "get has many"),
        ("cache write", "Cache Redis", "put set add forever forget flush pull remember rememberForever increment"),
        ("database read", "DB", "select selectOne"),
        ("database write", "DB", "insert update delete"),
        ("database use", "", "DB.table DB.statement PDO.query PDO.exec PDOStatement.execute"),
        ("file read", "", "file_get_contents readfile scandir Storage.get Storage.download"),
        ("file write", "", "file_put_contents unlink mkdir rmdir rename copy move_uploaded_file"),
        ("file write", "Storage", "put putFile putFileAs append delete copy move"),
        ("file use", "", "fopen"),
        ("process run", "", "exec shell_exec system passthru proc_open popen Process.run Process.start"),
    ],
    "ruby": [
        ("http send", "Net::HTTP Faraday HTTParty RestClient HTTP", f"{_VERBS} get_response post_form start"),
        ("queue send", "ActiveJob::Base", "perform_later set"),
        ("queue send", "Sidekiq::Job Sidekiq::Worker", "perform_async perform_in perform_at"),
        ("cache read", "Rails.cache", "read read_multi exist?"),
        ("cache write", "Rails.cache", "write delete increment decrement clear"),
        ("cache use", "Rails.cache", "fetch fetch_multi"),
        ("cache read", "Redis", _REDIS_READS),
        ("cache write", "Redis", _REDIS_WRITES),
        ("file read", "File IO", "read readlines binread foreach"),
        ("file write", "File FileUtils", "write binwrite delete unlink rename cp mv rm rm_f rm_rf mkdir_p touch"),
        ("file use", "File", "open"),
        ("process run", "", "system spawn Object.system Object.spawn Process.spawn IO.popen"),
        ("process run", "Open3", "capture2 capture2e capture3 popen3"),
    ],
    "jvm": [
        ("http send", f"{_SPRING}.web.client.RestTemplate", "getForObject getForEntity postForObject postForEntity"),
        ("http send", f"{_SPRING}.web.client.RestTemplate", "put delete exchange"),
        ("http send", f"{_SPRING}.web.client.RestClient {_SPRING}.web.reactive.function.client.WebClient", _VERBS),
        ("http send", "java.net.http.HttpClient okhttp3.OkHttpClient", "send sendAsync newCall"),
        ("mail send", f"{_SPRING}.mail.MailSender {_SPRING}.mail.javamail.JavaMailSender", "send"),
        ("queue send", f"{_SPRING}.kafka.core.KafkaTemplate {_SPRING}.jms.core.JmsTemplate", "send convertAndSend"),
        ("queue send", f"{_SPRING}.amqp.rabbit.core.RabbitTemplate", "send convertAndSend"),
        ("cache read", f"{_SPRING}.cache.Cache", "get"),
        ("cache write", f"{_SPRING}.cache.Cache", "put evict clear"),
        ("database read", f"{_SPRING}.jdbc.core.JdbcTemplate", "query queryForObject queryForList"),
        ("database write", f"{_SPRING}.jdbc.core.JdbcTemplate", "update batchUpdate"),
        ("file read", "Files java.nio.file.Files", "readString readAllBytes readAllLines lines newBufferedReader"),
        ("file write", "Files java.nio.file.Files", "write writeString delete deleteIfExists copy move"),
        ("process run", "", "ProcessBuilder.start Runtime.exec"),
    ],
    "go": [
        ("http send", "net/http net/http.Client net/http.DefaultClient", "Get Post PostForm Head Do"),
        ("mail send", "net/smtp", "SendMail"),
        ("database read", "database/sql.DB database/sql.Tx", "Query QueryRow QueryContext QueryRowContext"),
        ("database write", "database/sql.DB database/sql.Tx", "Exec ExecContext"),
        ("file read", "os", "Open ReadFile ReadDir"),
        ("file write", "os", "Create WriteFile Remove RemoveAll Rename Mkdir MkdirAll"),
        ("file use", "os", "OpenFile"),
        ("process run", "os/exec", "Command CommandContext"),
    ],
    "rust": [
        ("http send", "reqwest reqwest.blocking reqwest.Client", _VERBS),
        ("database use", "sqlx", "query query_as query_scalar"),
        ("file read", "std.fs tokio.fs", "read read_to_string read_dir File.open"),
        ("file write", "std.fs tokio.fs", "write remove_file remove_dir_all create_dir_all rename copy File.create"),
        ("process run", "std.process tokio.process", "Command.new"),
    ],
    "dotnet": [
        ("http send", "HttpClient", "GetAsync GetStringAsync PostAsync PutAsync DeleteAsync SendAsync"),
        ("http send", "HttpClient", "GetFromJsonAsync PostAsJsonAsync PutAsJsonAsync"),
        ("mail send", "SmtpClient", "Send SendMailAsync SendAsync"),
        ("cache read", "IMemoryCache IDistributedCache", "Get GetAsync GetStringAsync TryGetValue"),
        ("cache write", "IMemoryCache IDistributedCache", "Set SetAsync SetStringAsync Remove RemoveAsync"),
        ("database write", "DbContext", "SaveChanges SaveChangesAsync"),
        ("file read", "File", "ReadAllText ReadAllTextAsync ReadAllBytes ReadAllLines OpenRead"),
        ("file write", "File", "WriteAllText WriteAllTextAsync WriteAllBytes AppendAllText Delete Copy Move Create"),
        ("process run", "Process", "Start"),
    ],
}


@functools.cache
def effects_of(family: str) -> dict[str, Effect]:
    return {
        f"{owner}.{name}" if owner else name: Effect(does.split()[0], does.split()[1])
        for does, owners, names in _ROWS.get(family, ())
        for owner in owners.split(" ")
        for name in names.split()
    }
