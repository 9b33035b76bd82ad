// Encrypts a record with Bouncy Castle alone, and has Ringmill decrypt it.

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.MessageDigest;
import java.time.Duration;
import org.bouncycastle.crypto.hpke.HPKE;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.encoders.Base64;

public class Main {
  // It needs no server.
  static byte[] encrypt(byte[] publicKey, byte[] plaintext, byte[] context) throws Exception {
    var suite =
        new HPKE(HPKE.mode_base, HPKE.kem_ML_KEM_768, HPKE.kdf_HKDF_SHA256, HPKE.aead_AES_GCM256);
    var sender = suite.setupBaseS(suite.deserializePublicKey(publicKey), context);
    var fingerprint = Arrays.copyOf(MessageDigest.getInstance("SHA-256").digest(publicKey), 8);
    var sealed = sender.seal(new byte[0], plaintext);
    return Arrays.concatenate(new byte[] {1}, fingerprint, sender.getEncapsulation(), sealed);
  }

  public static void main(String[] arguments) throws Exception {
    var name = arguments[0];
    var context = "order-17".getBytes(UTF_8);
    var publicKey = bytes(call("GET", "/v1/keys/" + name, ""), "public_key");
    var ciphertext = encrypt(publicKey, "Two tickets, row F".getBytes(UTF_8), context);

    var request = new JsonObject();
    request.addProperty("key", name);
    request.addProperty("ciphertext", Base64.toBase64String(ciphertext));
    request.addProperty("context", Base64.toBase64String(context));
    var reply = call("POST", "/v1/decrypt", request.toString());
    System.out.println(new String(bytes(reply, "plaintext"), UTF_8));
  }

  static JsonObject call(String method, String path, String body) throws Exception {
    var server = System.getenv().getOrDefault("RINGMILL_URL", "http://127.0.0.1:8080");
    var request =
        HttpRequest.newBuilder(URI.create(server + path))
            .version(HttpClient.Version.HTTP_1_1)
            .method(method, BodyPublishers.ofString(body))
            .header("Authorization", "Bearer " + System.getenv().getOrDefault("RINGMILL_TOKEN", ""))
            .timeout(Duration.ofSeconds(30));
    var response = HttpClient.newHttpClient().send(request.build(), BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IOException(response.body());
    }
    return JsonParser.parseString(response.body()).getAsJsonObject();
  }

  static byte[] bytes(JsonObject reply, String field) {
    return Base64.decode(reply.get(field).getAsString());
  }
}
