import java.io.File;
import java.nio.file.Files;
import java.util.Properties;
import org.apache.hadoop.minikdc.MiniKdc;

/**
 * Starts Kerberos for with-cluster, and runs until it is killed. Its second argument is a file to
 * create once it is ready. Beside that it puts krb5.conf, and one keytab for all principals.
 */
public class Kdc {
  public static void main(String[] args) throws Exception {
    File ready = new File(args[1]);
    File cluster = ready.getParentFile();
    Properties settings = MiniKdc.createConf();
    MiniKdc kdc = new MiniKdc(settings, new File(cluster, args[0]));
    kdc.start();
    kdc.createPrincipal(new File(cluster, "keytab"), "hadoop/localhost", "HTTP/localhost", "alice");
    Files.copy(kdc.getKrb5conf().toPath(), new File(cluster, "krb5.conf").toPath());
    Files.createFile(ready.toPath());
    Thread.sleep(Long.MAX_VALUE);
  }
}
